package transfer

// walk visits each of count records after all that it depends on. Where that cannot be, because
// records depend on each other in a circle, cut is told of one link that closes the circle.
func walk(count int, dependencies func(record int) []int, cut func(record, dependency int), visit func(record int) error) error {
	entered, left := make([]bool, count), make([]bool, count)
	var enter func(int) error
	enter = func(record int) error {
		if entered[record] {
			return nil
		}
		entered[record] = true
		for _, dependency := range dependencies(record) {
			if entered[dependency] && !left[dependency] {
				cut(record, dependency)
			} else if err := enter(dependency); err != nil {
				return err
			}
		}
		left[record] = true
		return visit(record)
	}
	for record := range count {
		if err := enter(record); err != nil {
			return err
		}
	}
	return nil
}

// positions finds records by slug.
type positions map[string]int

func positionsOf[T any](records []T, slugOf func(T) string) positions {
	found := make(positions, len(records))
	for at, record := range records {
		found[slugOf(record)] = at
	}
	return found
}

// of leaves out the slugs that no record has.
func (p positions) of(slugs ...string) []int {
	var found []int
	for _, slug := range slugs {
		if at, known := p[slug]; known && slug != "" {
			found = append(found, at)
		}
	}
	return found
}
