package main

// headroom is never written, so it takes no memory. The collector counts it as live, and so waits for that much more
// garbage before each cycle. A run makes garbage fast and keeps little, and would otherwise collect all the time.
// Unlike a higher GOGC, it does not multiply the memory of a run that does keep much.
var headroom []byte

func init() { headroom = make([]byte, 64<<20) }
