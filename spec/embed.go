package spec

import (
	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/lang"
)

// embedOptions reads what concerns a still picture from usermeta.embedOptions, where Altair puts
// its theme and locales. The rest of usermeta is its author's own, so nothing there is reported on,
// and a fault in these options only leaves that option out.
func (d *decoder) embedOptions(root *node) (theme *lang.Prop[string], config *lang.Config) {
	meta := root.get("usermeta")
	if meta == nil || !meta.get("embedOptions").isObject() {
		return nil, nil
	}
	const at diag.Pointer = "/usermeta/embedOptions"
	before := len(d.found)
	var extra lang.Config
	locale := lang.Locale{At: at}
	for _, option := range meta.get("embedOptions").kids {
		switch optionAt := at.Key(option.key); option.key {
		case "theme":
			into(d, &option, &theme, optionAt)
		case "config":
			into(d, &option, &config, optionAt)
		case "padding":
			into(d, &option, &extra.Padding, optionAt)
		case "formatLocale":
			into(d, &option, &locale.Number, optionAt)
		case "timeFormatLocale":
			into(d, &option, &locale.Time, optionAt)
		}
	}
	for i := before; i < len(d.found); i++ {
		d.found[i].Severity = diag.Warning
	}
	if locale.Number != nil || locale.Time != nil {
		extra.Locale = &locale
	}
	if extra.Locale != nil || extra.Padding != nil {
		config = lang.Merge(config, &extra)
	}
	return theme, config
}
