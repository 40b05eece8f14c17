site_name: distmem
site_description: Distributional Memory in Python
strict: true
validation:
  omitted_files: warn
  unrecognized_links: warn
  anchors: warn

theme:
  name: material
  font: false
  features: [navigation.sections, content.code.copy]

markdown_extensions:
  - pymdownx.highlight
  - pymdownx.superfences
  - pymdownx.snippets:
      check_paths: true
  - toc:
      permalink: true

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [.]
          options:
            docstring_style: google
            filters: ["!^_"]
            members_order: source
            separate_signature: true
            show_bases: false
            show_root_heading: true
            show_root_full_path: false
            show_signature_annotations: true
            show_source: false

nav:
  - index.md
  - tutorial.md
  - Memories: [building.md, scale.md, exchange.md]
  - Queries and tasks: [queries.md, fit.md, events.md, sentences.md, tables.md, tasks.md, studies.md, evaluation.md]
  - Models: [tour.md, spaces.md, model.md]
  - Python API: [python.md, api/memory.md, api/results.md, api/tensors.md, api/spaces.md, api/corpus.md, api/errors.md]
  - Internals: [architecture.md, grammar.md, parsing.md, storage.md, performance.md]
  - changelog.md
