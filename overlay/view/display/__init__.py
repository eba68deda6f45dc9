"""The system's window and OpenGL."""
