interlock_layer(text PUBLIC interlock::logic interlock::data interlock::stats interlock::store
                PRIVATE interlock::neural interlock::tokenizers)
