"""Dense trajectories and Fisher vectors in a sliding window: what the part model is compared with."""
