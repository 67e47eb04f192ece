"""What runs a model's parts: torch, or ONNX Runtime on an int8 copy that is exported from it."""

import os

# ONNX Runtime reads this as it is imported, and would otherwise report its use.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
