"""The logs of lm-evaluation-harness, Inspect AI and HELM, as a Suite and its Runs."""
