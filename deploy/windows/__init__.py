"""Builds the Windows package. What `package` holds goes into it as it is."""
