"""The experiments on UT-Interaction. `tools/compare_dpm.py` runs them."""
