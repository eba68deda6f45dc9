"""Alembic scripts. Released ones never change."""
