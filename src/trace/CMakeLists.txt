interlock_layer(trace PUBLIC interlock::monitor interlock::stats interlock::store PRIVATE interlock::neural)
