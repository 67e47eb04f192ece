"""Measures the figures of the model card."""
