# What each diagnostic code means. An entry has an example in words, or a spec, which a test runs.
# After a change, run: go test ./internal/codes -update

- code: PRISM_ALERT_BUSY
  means: Another process has the alert's tick, or the alert was disabled or dropped while this one had it.
  example: '`prism alert run low` while a server is delivering that alert.'
  fix: Wait, and read the outcome in `prism alert list`.
- code: PRISM_ALERT_EXISTS
  means: There is already an alert of that name.
  example: '`prism alert create low low.vl.yaml --every 5m --table shortages`, twice.'
  fix: Choose another name, or drop the old alert first.
- code: PRISM_ALERT_IDENTITY
  means: Sign-in is on, and the alert has no creator to run as.
  example: A program made the alert with no caller, and the server now has `PRISM_TOKEN`.
  fix: Drop the alert, and create it again with `--owner`.
- code: PRISM_ALERT_INVALID
  means: An alert's name, interval, webhook, table or spec cannot be used.
  example: A webhook that is not an http or https URL.
  fix: Correct the setting that the message names.
- code: PRISM_ALERT_NOT_FOUND
  means: There is no alert of that name.
  example: '`prism alert run lwo`'
  fix: Take the name from `prism alert list`, with the same `--catalog` and `--cluster`.
- code: PRISM_ALERT_UNDELIVERED
  means: An alert fired, and its webhook or its table did not take the rows.
  example: The webhook answers 500.
  fix: Mend the receiver. `prism alert list` shows whether another attempt is due.

- code: PRISM_CATALOG_BACKUP
  means: A backup cannot be written, found or trusted.
  example: '`prism catalog restore` from a store that has no backup.'
  fix: Check `--store` and `--cluster`, and that the store can be written.
- code: PRISM_CATALOG_BROKEN
  means: Something stored is damaged, missing, or of a later version.
  example: A table's file was deleted from the store by hand.
  fix: Run `prism catalog status`. Upgrade Prism if the version is later; otherwise put the file back, or restore a backup.
- code: PRISM_CATALOG_BUSY
  means: Another process holds a lock or keeps winning the commit. Nothing was changed.
  example: Many processes append to one table at once.
  fix: Run the command again.
- code: PRISM_CATALOG_EXISTS
  means: There is already a table of that name.
  example: '`prism table create sales qty:int64`, twice.'
  fix: Append to the table, drop it, or choose another name.
- code: PRISM_CATALOG_LOCKED
  means: A stored function is locked by another owner.
  example: '`prism catalog function drop` on a function that a colleague locked.'
  fix: Ask its owner, or store yours under another name.
- code: PRISM_CATALOG_NAME
  means: A table, cluster, function or partition cannot have that name.
  example: '`prism table append "my sales" sales.csv`'
  fix: Use ASCII letters, digits, `_` and `-`.
- code: PRISM_CATALOG_NOT_EMPTY
  means: A new catalog would lie on top of another, or of what one left.
  example: The metadata was lost, and the store still has the tables' files.
  fix: Run `prism catalog restore` into an empty catalog, or choose another `--store`.
- code: PRISM_CATALOG_REPEATED
  means: An append added exactly the rows of an earlier one, so the table holds them again.
  example: '`prism table append sales jan.csv`, twice.'
  fix: If that was not meant, run the `prism table delete` that the warning gives. It removes only the new copy.
- code: PRISM_CATALOG_ROUNDED
  means: Values were stored with less detail than they came with.
  example: Times with microseconds, appended to a column that keeps less.
  fix: If the detail matters, create the table with a finer type.
- code: PRISM_CATALOG_SCHEMA
  means: Columns or values do not fit the table's.
  example: The text `many`, appended to an integer column.
  fix: Compare the file with `prism table describe`, and correct the file.
- code: PRISM_CATALOG_UNCERTAIN
  means: The store stopped answering during a commit, which may or may not have been made.
  example: The connection to NATS drops in an append.
  fix: Look at `prism table describe` before you repeat the command.
- code: PRISM_CATALOG_UNREACHABLE
  means: The catalog's key-value store or its bucket did not answer.
  example: '`--catalog nats://localhost:4222/prism` with no server there.'
  fix: Check the address and the credentials, and that the server is running.

- code: PRISM_COMMAND_USAGE
  means: The command, its arguments or its flags are wrong. The exit status is 2, and only JSON diagnostics show the code.
  example: '`prism render --diagnostics json`, with no spec.'
  fix: Run the command with `--help`.

- code: PRISM_COMPILE_BAD_PARAM
  means: A parameter is declared twice, depends on itself, or is given a value or a use that does not suit it.
  spec: '{params: [{name: a, expr: a + 1}], data: {values: [{}]}, mark: {type: point, size: {expr: a}}}'
  fix: Declare each parameter once, from others only, and give `--param` a value of the declared type.
- code: PRISM_COMPILE_FACET_FIELD
  means: A facet's field is both its row and its column, or is lost on the way to its panels.
  spec: '{data: {values: [{a: x}]}, mark: point, encoding: {row: {field: a}, column: {field: a}}}'
  fix: Use different fields for row and column, and keep them in each `groupby` before the facet.
- code: PRISM_COMPILE_NO_MARK
  means: The spec has no mark and no views.
  spec: '{data: {values: [{a: 1}]}}'
  fix: Add `mark`. To see only the rows, use `prism data`.
- code: PRISM_COMPILE_SORT_DROPPED
  means: A sort cannot be applied to a scale.
  spec: '{data: {values: [{a: low}, {a: high}]}, mark: point, encoding: {x: {field: a, sort: [Low, High]}}}'
  fix: Spell a list as the data does. Give layers that share a scale the same sort.
- code: PRISM_COMPILE_UNKNOWN_PARAM
  means: The spec, or its caller, names a parameter that is not declared.
  spec: '{data: {values: [{}]}, transform: [{filter: {param: brush}}], mark: point}'
  fix: Declare it under `params`, or correct the name.
- code: PRISM_COMPILE_UNSUITED_SCALE
  means: A scale's type or a view's step does not suit the channel, and is not used.
  spec: '{data: {values: [{a: x}]}, mark: point, encoding: {x: {field: a, type: nominal, scale: {type: log}}}}'
  fix: Change the field's `type`, or remove the setting.
- code: PRISM_COMPILE_UNSUPPORTED
  means: The spec asks for something that Prism or the source cannot do.
  example: '`asOf` on a table that keeps no history.'
  fix: Remove the setting that the message names.
- code: PRISM_COMPILE_UNUSED_CHANNEL
  means: The mark has no use for a channel.
  spec: '{data: {values: [{a: x}]}, mark: bar, encoding: {shape: {field: a}}}'
  fix: Remove the channel, or choose a mark that takes it.

- code: PRISM_EACH_FILE_NAME
  means: The pattern for the files' names does not suit the rows.
  example: '`--each customers.csv -o ''out/{country}.pdf''`, where two customers share a country.'
  fix: Name a column that differs in every row, or add `{row}`.
- code: PRISM_EACH_SCANS_REPEATED
  means: A source was read for each row, and not once for all.
  example: The temporary folder has no room for the shared scan.
  fix: The message gives the cause. The charts are right, only slower, unless a table on Trino changes during the run.
- code: PRISM_EACH_UNSET_PARAM
  means: A parameter keeps its default in every row, where a column seems meant to set it.
  example: The columns are `client` and `timezone`, and the parameter is `customer`.
  fix: Name a column after the parameter, or give it one value with `--param`.
- code: PRISM_EACH_UNUSED_COLUMN
  means: A column of the rows sets nothing, or a parameter is set by no column.
  example: The column is `client`, and the parameter is `customer`.
  fix: Give the column and the parameter the same name.

- code: PRISM_EXPR_ARGUMENT
  means: A function has too few arguments, or a format or pattern that is not valid.
  spec: '{data: {values: [{a: 1}]}, transform: [{calculate: "format(datum.a, ''?!'')", as: b}], mark: text, encoding: {text: {field: b}}}'
  fix: Correct the argument that the message names.
- code: PRISM_EXPR_LOGGED
  means: An expression called `warn`.
  spec: '{data: {values: [{a: 1}]}, transform: [{filter: "warn(datum.a)"}], mark: point}'
  fix: Remove the call once it has served.
- code: PRISM_EXPR_SYNTAX
  means: The text is not an expression.
  spec: '{data: {values: [{a: 1}]}, transform: [{filter: "datum.a > 0 and datum.a < 5"}], mark: point}'
  fix: Write it as in JavaScript, with `&&`, `||` and `==`.
- code: PRISM_EXPR_TYPE
  means: An operation met a value that it has no meaning for.
  example: A text column compared with a number in the condition of `prism table delete`.
  fix: Convert one side, or test for null with `isValid`.
- code: PRISM_EXPR_UNKNOWN_FUNCTION
  means: An expression calls a function that the language lacks.
  spec: '{data: {values: [{a: 1}]}, transform: [{filter: "rond(datum.a)"}], mark: point}'
  fix: Correct the name, or store the function with `prism catalog function set`.
- code: PRISM_EXPR_UNKNOWN_NAME
  means: An expression names a parameter, scale, projection or data set that the chart lacks.
  spec: '{data: {values: [{qty: 1}]}, transform: [{filter: "qty > 0"}], mark: point}'
  fix: Write a field as `datum.qty`, put text in quotes, and declare parameters under `params`.

- code: PRISM_GUIDE_BAD_FORMAT
  means: The format of an axis or a legend cannot write its labels.
  example: A `format` that comes from a parameter, and does not suit the scale's values.
  fix: Use a number format such as `,.0f` for numbers, and a time format such as `%Y` for times.
- code: PRISM_INTERNAL_ERROR
  means: Prism itself is at fault.
  example: A panic inside a render, which is returned as this error.
  fix: Report it, with the spec and the output of `prism --version`.
- code: PRISM_LAYOUT_NOT_FACETED
  means: A chart was to be split into its panels, and has none.
  example: '`--split-facets` on a plain bar chart.'
  fix: Add `facet`, `row` or `column`, or drop the flag.
- code: PRISM_LAYOUT_TOO_SMALL
  means: The outer size that was asked for leaves no room for the plots.
  example: '`--width 30` on a chart with a legend.'
  fix: Ask for a larger size, or shorten the labels.
- code: PRISM_LIMIT_EXCEEDED
  means: The chart needs more than one of the limits allows.
  spec: '{data: {values: [{a: 0}, {a: 1}]}, mark: bar, encoding: {x: {field: a, bin: {step: 1e-9}}}}'
  fix: Ask for less, or raise the limit that is named with `--limit NAME=VALUE`.

- code: PRISM_PLAN_BAD_TRANSFORM
  means: A setting of a transform cannot be used.
  spec: '{data: {values: [{a: 1}]}, transform: [{aggregate: [{op: sum, as: b}]}], mark: point}'
  fix: Correct the setting that the message names.
- code: PRISM_PLAN_CYCLE
  means: A table, scale or parameter depends on itself.
  spec: '{data: {values: [{a: 1}]}, transform: [{calculate: "scale(''x'', datum.a)", as: b}], mark: point, encoding: {x: {field: b, type: quantitative}}}'
  fix: Give the scale a fixed `domain`, or do not read it in the rows that make it.
- code: PRISM_PLAN_JOIN_CONFLICT
  means: Both sides of a join have a column of the same name.
  spec: '{data: {values: [{id: 1, n: 2}]}, transform: [{join: left, from: {data: {values: [{id: 1, n: 3}]}}, on: {id: id}}], mark: point, encoding: {x: {field: n}}}'
  fix: List the columns that you need in `from.fields`, and rename them with `as`.
- code: PRISM_PLAN_JOIN_KEYS
  means: Some keys of a join or lookup match nothing, and would but for their zeros or spaces. Keys are compared as they are spelt.
  spec: '{data: {values: [{id: "007"}]}, transform: [{join: left, from: {data: {values: [{id: 7, n: 3}]}}, on: {id: id}}], mark: point, encoding: {x: {field: n}}}'
  fix: Calculate a key with `toNumber` or `trim` on the side that is padded, and join on that.
- code: PRISM_PLAN_NOT_FITTED
  means: A density or a trend has no curve for some group, or leaves out its extent.
  spec: '{data: {values: [{a: 1, b: 1}]}, transform: [{regression: b, on: a}], mark: line, encoding: {x: {field: a}, y: {field: b}}}'
  fix: Give each group more rows, or use a simpler method.
- code: PRISM_PLAN_NO_ROWS
  means: No row is left to draw.
  spec: '{data: {values: [{a: x}]}, transform: [{filter: "datum.a == ''X''"}], mark: point}'
  fix: Look at the step that is named. `prism explain --analyze` counts the rows after each.

- code: PRISM_PLOT_BAD_FLAG
  means: The fields, the mark and the sort do not make a chart together.
  example: '`prism plot sales.csv -y ''sum(region)''`, where `region` is text.'
  fix: Run `prism plot` with only the source, to see its columns and some charts that work.
- code: PRISM_PLOT_DATA_NOT_SAVED
  means: A saved spec does not say where its rows are, because their address may hold a secret.
  example: '`--save` with a signed URL as the source.'
  fix: Pass the address with `--data` when you render the spec.
- code: PRISM_PLOT_ROWS_LEFT_OUT
  means: Some rows have no value for a field that places or paints the marks.
  example: '`-x price` where some prices are empty.'
  fix: Fill the values in, or leave those rows out on purpose with `--filter`.
- code: PRISM_PLOT_TOO_MANY_VALUES
  means: A category has more values than a chart can show apart, so some are grouped or left out.
  example: '`--color customer` with 500 customers.'
  fix: Choose how many to show with `--top`, or narrow them with `--filter`.

- code: PRISM_RENDER_BAD_OPTION
  means: An option or a flag has a value that cannot be used.
  example: '`--timezone Europe/Berln`'
  fix: Use one of the values that the hint or the command's `--help` gives.
- code: PRISM_RENDER_CANCELLED
  means: The caller's context ended before the chart was drawn.
  example: Ctrl-C, or a deadline in a Go program.
  fix: Allow more time. Nothing was written.
- code: PRISM_RENDER_COLOR
  means: A colour is misspelt, or is not one that PNG and PDF can draw.
  spec: '{data: {values: [{}]}, mark: {type: point, color: stealblue}}'
  fix: Use a CSS name, `#rrggbb` or `rgb(…)`.
- code: PRISM_RENDER_FONT_FILE
  means: A supplied font cannot be read.
  example: '`--font` with a file that was cut short.'
  fix: Supply a whole TrueType or OpenType file.
- code: PRISM_RENDER_IMAGE
  means: The picture of an image mark could not be loaded or decoded.
  example: An image mark whose `url` names a missing file, drawn as PNG.
  fix: Check the address, which starts from the spec's folder.
- code: PRISM_RENDER_MISSING_FONT
  means: A font family was not supplied, so another stands in for it.
  example: '`config: {font: Inter}`, drawn as PNG.'
  fix: Supply the font with `--font`.
- code: PRISM_RENDER_MISSING_GLYPH
  means: No font has a character of some text.
  example: Japanese labels in a PNG, on a machine with no Japanese font.
  fix: Supply a font that has it with `--font`.
- code: PRISM_RENDER_PAGE
  means: The page's size, scale or resolution cannot be written.
  example: A PNG that is too long for viewers to open.
  fix: Set `width` and `height`, lower `--scale`, or write SVG.
- code: PRISM_RENDER_SYMBOL
  means: A symbol's shape is neither a known name nor SVG path data.
  spec: '{data: {values: [{a: x}]}, mark: point, encoding: {color: {field: a, legend: {symbolType: heart}}}}'
  fix: Use a name such as `circle`, `square` or `diamond`, or a path.
- code: PRISM_RENDER_UNSAFE_LINK
  means: A link or an image's address has a scheme that is not allowed, and is left out.
  spec: '{data: {values: [{}]}, mark: {type: point, href: "ftp://example.com/a"}}'
  fix: Use an http, https, mailto or relative link.
- code: PRISM_RENDER_WRITE
  means: The output could not be written.
  example: A full disk, or a read-only folder.
  fix: Make room, or choose another `-o`. An existing file is as it was.

- code: PRISM_RESOLVE_007
  means: A table held in memory would have more rows than the `rows` limit.
  spec: '{data: {sequence: {start: 0, stop: 1e10}}, mark: point}'
  fix: Aggregate or filter first, or raise the limit with `--limit rows=VALUE`.
- code: PRISM_RESOLVE_INEXACT_FIELD
  means: A field was found only by ignoring case, outer spaces or Unicode form.
  spec: '{data: {values: [{Region: x}]}, mark: point, encoding: {x: {field: region}}}'
  fix: Spell the field as the data does.
- code: PRISM_RESOLVE_INLINE_TYPE_MISMATCH
  means: An inline value is not of the type that `data.fields` declares.
  spec: '{data: {values: [{a: many}], fields: [{name: a, type: int}]}, mark: point}'
  fix: Correct the value or the declaration.
- code: PRISM_RESOLVE_INVALID_TABLE
  means: A caller's columns do not make a table.
  example: '`table.NewTable` with columns of different lengths.'
  fix: Give one column for each field, of its kind, and all of one length.
- code: PRISM_RESOLVE_UNKNOWN_FIELD
  means: The spec names a field that is not in the data.
  spec: '{data: {values: [{revenue: 1}]}, mark: point, encoding: {x: {field: revnue}}}'
  fix: Correct the name. `prism data` shows the columns after the transforms.
- code: PRISM_RESOLVE_UNPARSED
  means: Some values of a field are not the numbers or dates that the spec says they are.
  spec: '{data: {values: [{day: "2024-01-31"}, {day: soon}]}, mark: point, encoding: {x: {field: day, type: temporal}}}'
  fix: Correct or filter them, or say how they are written under `data.format`.
- code: PRISM_RESOLVE_YEAR_NUMBERS
  means: A temporal field holds numbers that look like years, days or another unit, and they are read as milliseconds.
  spec: '{data: {values: [{year: 2024}]}, mark: point, encoding: {x: {field: year, type: temporal}}}'
  fix: 'For years, make the field ordinal, or set `data.format.parse` to `{year: "date:''%Y''"}`.'

- code: PRISM_SCALE_BAD_BINS
  means: The properties of a bin give no usable width.
  spec: '{data: {values: [{a: 1}]}, mark: bar, encoding: {x: {field: a, bin: {step: -1}}}}'
  fix: Give a positive `step` or `maxbins`.
- code: PRISM_SCALE_BAD_PROJECTION
  means: A projection's type or one of its properties is not usable.
  example: A graticule whose `precision` is zero.
  fix: Correct the property that the message names.
- code: PRISM_SCALE_INVALID
  means: A scale's type, domain and range do not fit together.
  spec: '{data: {values: [{a: 1}]}, mark: point, encoding: {x: {field: a, type: quantitative, scale: {type: log, base: 1}}}}'
  fix: Correct the property that the message names.
- code: PRISM_SCALE_NOT_POSITIVE
  means: Rows with zero or less are left off a log scale.
  spec: '{data: {values: [{a: 0}, {a: 10}]}, mark: point, encoding: {x: {field: a, type: quantitative, scale: {type: log}}}}'
  fix: Use a `symlog` scale, or filter those rows out.
- code: PRISM_SCALE_NO_SHAPES
  means: A geoshape mark has rows, but none is GeoJSON.
  spec: '{data: {values: [{country: FR}]}, mark: geoshape}'
  fix: Read GeoJSON or TopoJSON with the right `data.format`, or look the shapes up into the `shape` channel.
- code: PRISM_SCALE_OFF_MAP
  means: A row's longitude and latitude are missing, or outside the projection.
  spec: '{data: {values: [{x: 2, y: 49}]}, projection: {type: albersUsa}, mark: point, encoding: {longitude: {field: x}, latitude: {field: y}}}'
  fix: Check that the two are not swapped, filter those rows out, or choose a wider projection.
- code: PRISM_SCALE_OUTSIDE_DOMAIN
  means: A row has a value that its band or point scale does not list.
  spec: '{data: {values: [{a: x}, {a: z}]}, mark: point, encoding: {x: {field: a, scale: {domain: [x]}}}}'
  fix: Add the value to `domain`, or filter it out.
- code: PRISM_SCALE_UNKNOWN_SCHEME
  means: No colour scheme has the given name.
  spec: '{data: {values: [{a: x}]}, mark: point, encoding: {color: {field: a, scale: {scheme: virids}}}}'
  fix: Correct the name, or list the colours in `range`.

- code: PRISM_SERVER_BAD_REQUEST
  means: A request's method, query or body cannot be used.
  example: '`GET /charts/sales.svg?widht=800`'
  fix: Correct the key or value that the message names.
- code: PRISM_SERVER_FORBIDDEN
  means: The request's host, origin or caller is not allowed what it asks for.
  example: A request through a proxy, under a name that the server does not know.
  fix: Start the server with `--hostname`, `--allow-origin` or `--allow-post`, as the hint says.
- code: PRISM_SERVER_NOT_FOUND
  means: Nothing is served at the request's path.
  example: '`GET /charts/sales.gif`'
  fix: Take a name from `GET /charts`, and add `.svg`, `.png`, `.pdf`, `.csv` or `.json`.
- code: PRISM_SERVER_OVERLOADED
  means: The server has no room for the request now.
  example: More slow charts at once than `--concurrency` allows.
  fix: Try again after `Retry-After`, or raise `--concurrency` or `--wait`.
- code: PRISM_SERVER_SETUP
  means: The server's folder, address or settings cannot be used.
  example: Another program is listening on the port.
  fix: Choose another address with `--listen`, or correct the setting that is named.
- code: PRISM_SERVER_SIGN_IN
  means: The request has no credentials, or wrong ones.
  example: A request with no token, to a server that has `PRISM_TOKEN`.
  fix: 'Send `Authorization: Bearer TOKEN`.'
- code: PRISM_SERVER_TIMEOUT
  means: The chart took longer than the server allows.
  example: A scan of a very large table.
  fix: Find the slow step with `prism explain --analyze`, or raise `--timeout`.

- code: PRISM_SOURCE_CHANGED
  means: A file changed while it was being read.
  example: An export overwrites the file in mid-render.
  fix: Render again. Have the writer rename a finished file into place.
- code: PRISM_SOURCE_DENIED
  means: The caller may not read the data, or has not allowed its kind of location.
  spec: '{data: {url: "https://example.com/sales.csv"}, mark: point}'
  fix: Drop `--offline`, list the host with `--allow-host`, or check the credentials. In Go, give the engine a store.
- code: PRISM_SOURCE_FORMAT
  means: The format is unknown, or a setting or feature of it cannot be used.
  example: A `sheet` that the workbook lacks.
  fix: Set `data.format.type`, or correct the setting that is named.
- code: PRISM_SOURCE_IRREGULAR
  means: The data was read, but something had to be assumed, renamed, padded or left out.
  spec: '{data: {values: [{day: 01/02/2024}]}, mark: point, encoding: {x: {field: day, type: temporal}}}'
  fix: Check the assumption, and settle it with the `data.format` setting in the hint.
- code: PRISM_SOURCE_MALFORMED
  means: The data is not valid in its format.
  example: A Parquet file that was cut short.
  fix: Fetch or export the file again.
- code: PRISM_SOURCE_NOT_FOUND
  means: No file or table has the name that the spec gives.
  example: '`url: data/sales.csv`, in a spec that is itself in `data`.'
  fix: Start a path from the spec's folder. For a table, check `--catalog` and `prism table list`.
- code: PRISM_SOURCE_QUERY_FAILED
  means: A query engine refused a query, or could not finish it.
  example: A Trino worker runs out of memory.
  fix: The message has the engine's words and the query's id. `prism explain` shows the SQL.
- code: PRISM_SOURCE_UNKNOWN_DATASET
  means: The spec reads a data set that nobody has, or the caller supplies one that it does not read.
  spec: '{data: {name: orders}, mark: point}'
  fix: Supply it with `--data orders=SOURCE` or `prism.Data`, or add it to `datasets`.
- code: PRISM_SOURCE_UNPINNED
  means: A table on Trino could not be held at one snapshot, so the queries of one render may see different rows.
  example: A column was added to an Iceberg table after its last write.
  fix: Give `snapshot` or `asOf` in `data`, write to the table, or let the user read its `$refs`.
- code: PRISM_SOURCE_UNREADABLE
  means: The data exists but could not be fetched.
  example: A web server that keeps answering 503.
  fix: Check the network and the server, and try again.

- code: PRISM_SPEC_BAD_VALUE
  means: A value is of the right kind, but not one of those allowed.
  spec: '{data: {values: [{}]}, mark: bars}'
  fix: Use one of the values in the hint.
- code: PRISM_SPEC_MISPLACED_PROPERTY
  means: The property exists, but has no effect where it is written.
  example: '`autosize: fit` on a chart whose width follows from the steps of a scale.'
  fix: Move or remove it, as the hint says.
- code: PRISM_SPEC_MISSING_PROPERTY
  means: A required property is not written.
  spec: '{data: {values: [{a: 1}]}, transform: [{calculate: datum.a}], mark: point}'
  fix: Add the property that the message names.
- code: PRISM_SPEC_PLAIN_VEGA
  means: The spec is in Vega, not Vega-Lite.
  spec: '{$schema: "https://vega.github.io/schema/vega/v5.json", marks: []}'
  fix: Use the Vega-Lite spec that it was compiled from.
- code: PRISM_SPEC_REPEATED_KEY
  means: An object has the same property twice.
  spec: '{data: {values: [{}]}, mark: bar, mark: point}'
  fix: Remove one. The last is used.
- code: PRISM_SPEC_SCHEMA
  means: The spec does not follow Prism's JSON Schema.
  example: '`prism validate` on a spec with a value outside its allowed range.'
  fix: Correct the value. An editor can check as you type, with `prism schema`.
- code: PRISM_SPEC_SYNTAX
  means: The text is not JSON or YAML.
  spec: '{"mark": "bar"'
  fix: Look for an open bracket or quote at or before the line that is given.
- code: PRISM_SPEC_UNKNOWN_PROPERTY
  means: The language has no property of that name there.
  spec: '{data: {values: [{}]}, mark: point, titel: Sales}'
  fix: Correct the name, or move it to where it belongs.
- code: PRISM_SPEC_UNREADABLE
  means: The spec's own file cannot be read.
  example: '`prism render missing.vl.json`'
  fix: Check the path and its permissions.
- code: PRISM_SPEC_WRONG_TYPE
  means: A value is of a kind that its property does not take.
  spec: '{data: {values: [{}]}, mark: point, transform: {filter: "true"}}'
  fix: Write the kind that the message names; here, a list.

- code: PRISM_TEST_CHANGED
  means: A chart no longer looks like its golden file.
  example: '`prism test charts` after a value in the data changed.'
  fix: Look at the difference with `--report DIR`. If it is intended, run with `--update`.
- code: PRISM_TEST_MISSING
  means: A chart has no golden file.
  example: '`prism test charts` after adding a spec.'
  fix: Run with `--update`, look at the new picture, and commit it.
- code: PRISM_TEST_NO_SPECS
  means: The folder cannot be read, or has no spec.
  example: A folder whose specs are named `sales.json`.
  fix: Name them `NAME.vl.json` or `NAME.vl.yaml`.
- code: PRISM_TEST_ORPHANED
  means: A golden file or a file of cases belongs to no spec.
  example: '`prism test charts` after renaming a spec.'
  fix: Rename or delete it. `--update` deletes such golden files.
- code: PRISM_TEST_UNUSABLE
  means: A golden file cannot be read, or its name is taken by another chart's or by some other picture.
  example: '`sales.vl.json` beside `sales.vl.yaml`.'
  fix: Rename one of them, or delete the damaged file and run with `--update`.
