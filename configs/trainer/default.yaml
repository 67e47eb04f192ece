# Every key goes to Lightning's Trainer. Add others with a plus: +trainer.max_time=00:02:00:00
accelerator: auto
devices: 1
num_nodes: 1
precision: auto  # bf16-mixed where the hardware has it, else 32-true
max_epochs: 8
limit_train_batches: 250  # A run validates and saves after each epoch, so short epochs lose little when it is killed.
accumulate_grad_batches: 1
gradient_clip_val: 5.0
log_every_n_steps: 25
num_sanity_val_steps: 0
enable_model_summary: false
