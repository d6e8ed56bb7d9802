package broker

// OnReaching has a function told each point of a write.
func (b *Broker) OnReaching(reached func(point string)) { b.reached = reached }
