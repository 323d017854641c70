package paimon

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// engine is how the versions of a primary key become one row.
type engine string

const (
	deduplicate   engine = "deduplicate"
	partialUpdate engine = "partial-update"
	aggregation   engine = "aggregation"
	firstRow      engine = "first-row"
)

// rules are what a table's options say about its rows.
type rules struct {
	engine       engine // "" for a table with no primary key
	sequence     []*field
	descending   bool // of the sequence fields
	ignoreDelete bool
	// skipLevel0 hides the rows that compaction has not yet checked against older ones.
	skipLevel0 bool
	// unique says that no two visible rows have the same key, so nothing needs merging.
	unique bool
	folds  map[int]*fold // by field id; none under deduplicate
}

func (s *schema) option(name string) string {
	if v := s.Options[name]; !v.IsNull() {
		return strings.TrimSpace(v.String())
	}
	return ""
}

func (s *schema) enabled(name string) bool { return strings.EqualFold(s.option(name), "true") }

// unsupported reports whether an option changes the rows in a way that is not implemented.
func (s *schema) unsupported(name string) bool {
	value := strings.ToLower(s.option(name))
	switch {
	case name == "data-evolution.enabled", name == "chain-table.enabled", name == "query-auth.enabled", strings.HasSuffix(name, ".remove-record-on-delete"):
		return value == "true"
	case name == "scan.fallback-branch", name == "scan.primary-branch", name == "partial-update.remove-record-on-sequence-group":
		return value != ""
	case name == "type":
		return value != "table" && value != "materialized-table"
	case name == "encryption.mechanism":
		return value != "plaintext"
	}
	return strings.HasPrefix(name, "fields.") && (strings.HasSuffix(name, ".sequence-group") || strings.HasSuffix(name, ".default-value"))
}

func (f *folder) rulesOf(s *schema) (*rules, error) {
	for _, name := range slices.Sorted(maps.Keys(s.Options)) {
		if s.unsupported(name) {
			return nil, f.refuse("the option %s = %s is not supported", name, s.option(name))
		}
	}
	if len(s.key) == 0 {
		return &rules{unique: true}, nil
	}
	r := &rules{engine: cmp.Or(engine(strings.ToLower(s.option("merge-engine"))), deduplicate)}
	if !slices.Contains([]engine{deduplicate, partialUpdate, aggregation, firstRow}, r.engine) {
		return nil, f.refuse("the merge engine %q is not supported", s.option("merge-engine"))
	}
	// Older tables name the engine in the option.
	r.ignoreDelete = s.enabled("ignore-delete") || (s.option("ignore-delete") == "" &&
		(s.enabled("first-row.ignore-delete") || s.enabled("deduplicate.ignore-delete") || s.enabled("partial-update.ignore-delete")))
	r.descending = strings.EqualFold(s.option("sequence.field.sort-order"), "descending")
	r.unique = s.enabled("deletion-vectors.enabled") && !s.enabled("deletion-vectors.merge-on-read")
	r.skipLevel0 = r.unique || r.engine == firstRow

	var names []string
	for name := range strings.SplitSeq(s.option("sequence.field"), ",") {
		if name = strings.TrimSpace(name); name != "" {
			names = append(names, name)
		}
	}
	var err error
	if r.sequence, err = s.ordering(names); err != nil {
		return nil, f.refuse("with the option sequence.field, %v", err)
	}
	if r.engine == deduplicate {
		return r, nil
	}
	r.folds = map[int]*fold{}
	for i := range s.Fields {
		if r.folds[s.Fields[i].ID], err = r.foldOf(s, &s.Fields[i]); err != nil {
			return nil, f.refuse("%v", err)
		}
	}
	return r, nil
}

// makesRows reports whether merging can give a row that no file holds.
func (r *rules) makesRows() bool { return r.engine == partialUpdate || r.engine == aggregation }
