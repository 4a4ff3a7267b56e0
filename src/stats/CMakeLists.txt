interlock_find(boost_headers HEADER boost/version.hpp)
interlock_layer(stats PUBLIC interlock::base PRIVATE boost_headers)
