"""Frames to keyframes, tracks and interactions."""
