package paimon

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/prism/prism/table"
)

// spelling is one way that writers name the folder of a partition. The metadata does not say which was used.
type spelling struct {
	text   func(*dataType, table.Value) string
	escape bool
}

// inBucket calls use with the path of a file in the same bucket as f, trying each
// folder that a writer may have chosen for as long as the file is not found.
func (v *view) inBucket(ctx context.Context, f *dataFile, name string, use func(path string) error) error {
	if f.bucket == postponed {
		name = "bucket-postpone/" + name
	} else {
		name = "bucket-" + strconv.FormatInt(f.bucket, 10) + "/" + name
	}
	root := v.schema.option("data-file.path-directory")
	if root != "" {
		root = strings.TrimSuffix(root, "/") + "/"
	}
	var tried []string
	var missing error
	try := func(folder string) (bool, error) {
		if slices.Contains(tried, folder) {
			return false, nil
		}
		tried = append(tried, folder)
		err := use(v.path(folder + name))
		if errors.Is(err, fs.ErrNotExist) {
			missing = cmp.Or(missing, err)
			return false, nil
		}
		v.folders.Store(f.partitionKey, folder)
		return true, err
	}
	if known, ok := v.folders.Load(f.partitionKey); ok {
		if found, err := try(known.(string)); found {
			return err
		}
	}
	spellings := []spelling{{legacyText, true}, {(*dataType).text, true}, {pythonText, false}, {pythonText, true}}
	if strings.EqualFold(v.schema.option("partition.legacy-name"), "false") {
		spellings[0], spellings[1] = spellings[1], spellings[0]
	}
	for _, s := range spellings {
		if folder := root + v.partitionFolder(f, s); !strings.Contains(folder, "/../") {
			if found, err := try(folder); found {
				return err
			}
		}
	}
	if len(v.schema.partition) > 0 {
		if found, err := v.search(ctx, root, v.schema.PartitionKeys, try); found {
			return err
		}
	}
	return cmp.Or(ctx.Err(), missing, error(v.notFound("has no file %q", name)))
}

// search tries every partition's folder, for a spelling that is not known here. The names of files are unique.
func (v *view) search(ctx context.Context, folder string, keys []string, try func(string) (bool, error)) (bool, error) {
	if len(keys) == 0 {
		return try(folder)
	}
	names, _ := v.subfolders(ctx, folder) // without a listing the file is just missing
	for _, name := range names {
		if strings.HasPrefix(name, keys[0]+"=") || strings.HasPrefix(name, escape(keys[0])+"=") {
			if found, err := v.search(ctx, folder+name+"/", keys[1:], try); found {
				return true, err
			}
		}
	}
	return false, nil
}

func (v *view) partitionFolder(f *dataFile, s spelling) string {
	var folder strings.Builder
	for i, value := range f.partitionValues {
		column := v.schema.partition[i]
		key, text := column.Name, ""
		if !value.IsNull() {
			text = s.text(&column.Type, value)
		}
		if strings.TrimSpace(text) == "" {
			text = cmp.Or(v.schema.option("partition.default-name"), "__DEFAULT_PARTITION__")
		}
		if s.escape {
			key, text = escape(key), escape(text)
		}
		folder.WriteString(key + "=" + text + "/")
	}
	return folder.String()
}

func escape(s string) string {
	var out []byte
	for _, c := range []byte(s) {
		if c < ' ' || c == 0x7f || strings.IndexByte(`"#%'*/:=?\{}[]^`, c) >= 0 {
			out = fmt.Appendf(out, "%%%02X", c)
		} else {
			out = append(out, c)
		}
	}
	return string(out)
}

// legacyText is the default of the Java writer, which prints a value as it holds it.
func legacyText(t *dataType, v table.Value) string {
	switch t.family {
	case dateType:
		return v.String()
	case timeType:
		return strconv.FormatInt(v.Int()/int64(time.Millisecond), 10)
	case timestampType:
		text := t.time(v).Format("2006-01-02T15:04:05.000000000")
		for _, zeros := range []string{"000", "000", ".000", ":00"} {
			var cut bool
			if text, cut = strings.CutSuffix(text, zeros); !cut {
				break
			}
		}
		return text
	default:
		return t.text(v)
	}
}

func pythonText(t *dataType, v table.Value) string {
	switch t.family {
	case boolType:
		return [...]string{"False", "True"}[rank(v.Bool())]
	case timeType:
		return strings.TrimSuffix(t.time(v).Format("15:04:05.000000"), ".000000")
	case timestampType:
		return strings.TrimSuffix(t.time(v).Format("2006-01-02 15:04:05.000000"), ".000000")
	default:
		return t.text(v)
	}
}
