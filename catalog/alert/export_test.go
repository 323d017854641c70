package alert

import "time"

// WithClock makes a manager that has not been used yet go by another clock.
func (m *Manager) WithClock(now func() time.Time) *Manager {
	m.clock = now
	return m
}
