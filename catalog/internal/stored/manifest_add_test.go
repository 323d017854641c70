package stored

import "testing"

func TestAddFindsAPartitionHoweverItIsEscaped(t *testing.T) {
	m := &Manifest{Partitions: []Partition{{Path: "k=a:b/j=Inc.", Files: []*File{{}}}}}
	m.Add([]Partition{{Path: "k=a%3Ab/j=Inc%2E", Files: []*File{{}}}, {Path: "k=a%253Ab/j=Inc%2E", Files: []*File{{}}}})
	if len(m.Partitions) != 2 || len(m.Partitions[0].Files) != 2 {
		t.Errorf("got %+v", m.Partitions)
	}
}
