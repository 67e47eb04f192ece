"""The spatiotemporal deformable part model, and its baseline. See `docs/dpm.md`."""
