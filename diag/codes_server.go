package diag

// Codes of the HTTP server.
const (
	// BadRequest: a request's method, query or body cannot be used.
	BadRequest Code = "PRISM_SERVER_BAD_REQUEST"
	// NoSuchChart: nothing is served at the request's path.
	NoSuchChart Code = "PRISM_SERVER_NOT_FOUND"
	// SignIn: the request has no credentials, or wrong ones.
	SignIn Code = "PRISM_SERVER_SIGN_IN"
	// Forbidden: the request's host, origin or caller is not allowed what it asks for.
	Forbidden Code = "PRISM_SERVER_FORBIDDEN"
	// Overloaded: the server has no room for the request now.
	Overloaded Code = "PRISM_SERVER_OVERLOADED"
	// Timeout: the chart took longer than the server allows.
	Timeout Code = "PRISM_SERVER_TIMEOUT"
	// CannotServe: the server's folder, address or settings cannot be used.
	CannotServe Code = "PRISM_SERVER_SETUP"
)
