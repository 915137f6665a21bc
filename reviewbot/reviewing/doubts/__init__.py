"""What keeps a fault from being a proof: any construct on its way that is not understood."""
