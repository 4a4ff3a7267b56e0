interlock_layer(stats PUBLIC interlock::base)
