"""The relay, the audit and the worker that pays."""
