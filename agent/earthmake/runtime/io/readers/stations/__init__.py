"""Records of weather stations. Each station's series is an item of its own, with the key `station`."""
