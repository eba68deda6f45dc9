"""The long report: one town over many evenings."""
