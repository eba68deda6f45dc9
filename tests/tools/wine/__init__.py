"""Runs the Windows package under Wine."""
