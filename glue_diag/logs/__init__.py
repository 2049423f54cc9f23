"""The logs of lm-evaluation-harness, Inspect AI, HELM and lighteval, as a Suite and its Runs."""
