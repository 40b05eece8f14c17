"""List the contents of tensors and spaces."""
