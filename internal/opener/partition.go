package opener

import (
	"slices"
	"strconv"
	"strings"

	"github.com/prism/prism/table"
)

// partitions returns a column for each key among the key=value folders of the
// files, with a row for each file. A key whose values are all integers is a
// column of them, and any other is text.
func partitions(files []string) (keys []string, cols []table.Column) {
	var values [][]table.Value
	for row, file := range files {
		folders := strings.Split(file, "/")
		for _, folder := range folders[:len(folders)-1] {
			key, text, ok := strings.Cut(folder, "=")
			if !ok || key == "" {
				continue
			}
			i := slices.Index(keys, unescape(key))
			if i < 0 {
				i, keys, values = len(keys), append(keys, unescape(key)), append(values, make([]table.Value, len(files)))
			}
			if text != "__HIVE_DEFAULT_PARTITION__" && text != "NULL" {
				values[i][row] = table.String(unescape(text))
			}
		}
	}
	for _, texts := range values {
		cols = append(cols, table.ColumnOf(asIntegers(texts)...))
	}
	return keys, cols
}

// asIntegers returns the strings as integers, or as they are if any is not one.
func asIntegers(texts []table.Value) []table.Value {
	numbers := make([]table.Value, len(texts))
	for i, text := range texts {
		if text.IsNull() {
			continue
		}
		n, err := strconv.ParseInt(text.Str(), 10, 64)
		if err != nil {
			return texts
		}
		if numbers[i] = table.Int(n); numbers[i].String() != text.Str() {
			numbers[i] = numbers[i].Spelled(text.Str())
		}
	}
	return numbers
}
