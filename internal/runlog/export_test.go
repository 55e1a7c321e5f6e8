package runlog

// CreateBounded is Create with limits small enough to reach in a test.
func CreateBounded(dir string, live Listener, segment, total int64) (*Writer, error) {
	return create(dir, nil, live, limits{segment: segment, total: total})
}

// BreakFiles makes every later write to the open files fail, as on a full disk.
func (w *Writer) BreakFiles() {
	_ = w.log.file.Close()
	_ = w.transcript.file.Close()
}
