"""Operations on a whole memory: build, add, parse, train, import, export and describe."""
