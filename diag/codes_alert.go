package diag

// Codes of alerts.
const (
	// AlertInvalid: an alert's name, interval, webhook, table or spec cannot be used.
	AlertInvalid Code = "PRISM_ALERT_INVALID"
	// AlertExists: there is already an alert of that name.
	AlertExists Code = "PRISM_ALERT_EXISTS"
	// AlertNotFound: there is no alert of that name.
	AlertNotFound Code = "PRISM_ALERT_NOT_FOUND"
	// AlertBusy: another process has the alert's tick, or the alert was disabled or dropped while this one had it.
	AlertBusy Code = "PRISM_ALERT_BUSY"
	// AlertIdentity: sign-in is on, and the alert has no creator to run as.
	AlertIdentity Code = "PRISM_ALERT_IDENTITY"
	// AlertUndelivered: an alert fired, and its webhook or its table did not take the rows.
	AlertUndelivered Code = "PRISM_ALERT_UNDELIVERED"
)
