package view

// Page holds what surrounds the root view.
type Page struct{}

// Grid says how the children of a facet or concatenation are placed.
type Grid struct{}

// Title is the title of a view.
type Title struct{}

// Header says how the panels of a facet are labelled in one direction.
type Header struct{}
