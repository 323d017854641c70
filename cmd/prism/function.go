package main

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/prism/prism/catalog"
)

func (a *app) setFunctionCommand() *cobra.Command {
	var f catalog.Function
	cmd := &cobra.Command{
		Use:     "set NAME(PARAM,...) BODY",
		Short:   "Store a function, or replace one",
		Example: `  prism catalog function set 'with_tax(net, rate)' 'net * (1 + rate)' --lock`,
	}
	cmd.Flags().BoolVar(&f.Locked, "lock", false, "let only the owner change or drop it")
	return a.asOwner(cmd, limited, func(m *manager) error {
		name, params, _ := strings.Cut(strings.TrimSuffix(strings.TrimSpace(m.args[0]), ")"), "(")
		f.Name, f.Body = strings.TrimSpace(name), m.args[1]
		f.Params = strings.Fields(strings.ReplaceAll(params, ",", " "))
		return m.sayIf(m.native.SetFunction(m.ctx, f), "stored the function %s", f.Name)
	})
}

func (a *app) dropFunctionCommand() *cobra.Command {
	return a.asOwner(&cobra.Command{Use: "drop FUNCTION", Short: "Remove a function"}, 0, func(m *manager) error {
		return m.sayIf(m.native.DropFunction(m.ctx, m.args[0]), "dropped the function %s", m.args[0])
	})
}

func (a *app) listFunctionsCommand() *cobra.Command {
	return a.manage(&cobra.Command{Use: "list", Short: "Show the functions"}, printsJSON, func(m *manager) error {
		functions, err := m.native.Functions(m.ctx)
		if err != nil {
			return err
		}
		return m.print(append([]catalog.Function{}, functions...), func(line func(...any)) {
			for _, f := range functions {
				if f.Locked {
					f.Owner += " (locked)"
				}
				line(f.Name+"("+strings.Join(f.Params, ", ")+")", f.Body, f.Owner)
			}
		})
	})
}
