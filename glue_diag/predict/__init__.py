"""Running a Hugging Face model on a suite. torch is imported only when a model is loaded."""
