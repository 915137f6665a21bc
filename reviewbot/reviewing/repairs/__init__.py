"""What the rules need to propose a repair. `fixes` checks each proposal."""
