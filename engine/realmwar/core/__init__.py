"""Column tables, grouping, random numbers, errors, schemas and serialization."""
