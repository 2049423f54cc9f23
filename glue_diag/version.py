"""The package's version, which the build and every signature line read."""

__version__ = "0.2.0"
