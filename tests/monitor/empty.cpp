// Keeps the layer from being empty. Delete it with the first real source.
