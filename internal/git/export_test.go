package git

// WithoutMergeTree makes the installed git stand for one older than 2.38.
func (p Program) WithoutMergeTree() Program {
	p.hasMergeTree = false
	return p
}
