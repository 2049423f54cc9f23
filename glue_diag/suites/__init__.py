"""Sets of examples: their manifests, loading, download and cache."""
