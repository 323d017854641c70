package plan

// Program stands for expr.Program.
type Program struct{}

func (*Program) String() string { return "" }

// Env stands for expr.Env.
type Env interface{}
