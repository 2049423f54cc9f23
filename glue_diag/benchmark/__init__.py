"""The GLUE and SuperGLUE tasks: scores, checks before an upload, and ranks."""
