package s3

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/prism/prism/diag"
	"github.com/prism/prism/source"
)

// TestMain lets the test binary stand in for a credential_process.
func TestMain(m *testing.M) {
	if len(os.Args) == 3 && os.Args[1] == "print" {
		fmt.Print(os.Args[2])
		return
	}
	m.Run()
}

// recorder is a transport that answers in memory, so no request leaves the process.
// It plays S3, STS, a container's agent and instance metadata, by port.
type recorder struct {
	mu   sync.Mutex
	seen []string // who was asked, and with which key and region
}

const (
	s3URL       = "http://127.0.0.1:1"
	stsURL      = "http://127.0.0.1:2"
	agentURL    = "http://127.0.0.1:3"
	metadataURL = "http://127.0.0.1:4"
)

func (rec *recorder) RoundTrip(r *http.Request) (*http.Response, error) {
	w := httptest.NewRecorder()
	who, signer := r.URL.Host, ""
	if _, scope, ok := strings.Cut(r.Header.Get("Authorization"), "Credential="); ok {
		parts := strings.Split(scope, "/")
		signer = " " + parts[0] + " " + parts[2]
	}
	issue := func(id string) {
		_, _ = fmt.Fprintf(w, `{"AccessKeyId": %q, "SecretAccessKey": "hush", "Token": "hush", "Expiration": "2999-01-01T00:00:00Z"}`, id)
	}
	switch "http://" + who {
	case s3URL:
		switch who = "s3"; {
		case signer == "":
			w.WriteHeader(http.StatusForbidden)
		case strings.Contains(signer, "OLD"):
			w.WriteHeader(http.StatusBadRequest)
			_, _ = w.WriteString("<Error><Code>ExpiredToken</Code></Error>")
		default:
			w.Header().Set("Last-Modified", time.Now().UTC().Format(http.TimeFormat))
		}
	case stsURL:
		who = "sts"
		if token := r.FormValue("WebIdentityToken"); (token != "hush-jwt" && signer == "") || r.FormValue("RoleArn") == "BARRED" {
			w.WriteHeader(http.StatusForbidden)
			_, _ = fmt.Fprintf(w, "<ErrorResponse><Error><Code>AccessDenied</Code><Message>%s</Message></Error></ErrorResponse>", token)
			break
		}
		_, _ = fmt.Fprintf(w, "<R><%[1]sResult><Credentials><AccessKeyId>%[2]s</AccessKeyId><SecretAccessKey>hush</SecretAccessKey></Credentials></%[1]sResult></R>",
			r.FormValue("Action"), r.FormValue("RoleArn")+r.FormValue("ExternalId"))
	case agentURL:
		if who = "agent"; r.Header.Get("Authorization") != "hush-jwt" {
			w.WriteHeader(http.StatusUnauthorized)
		}
		issue("TASK")
	case metadataURL:
		switch who = "metadata"; {
		case r.Method == http.MethodPut:
			_, _ = w.WriteString("hush-session")
		case r.Header.Get("X-Aws-Ec2-Metadata-Token") != "hush-session":
			w.WriteHeader(http.StatusUnauthorized)
		case strings.HasSuffix(r.URL.Path, "/role"):
			issue("INSTANCE")
		default:
			_, _ = w.WriteString("role\n")
		}
	}
	rec.mu.Lock()
	defer rec.mu.Unlock()
	rec.seen = append(rec.seen, who+signer)
	return w.Result(), nil
}

type variables = map[string]string

func TestSignIn(t *testing.T) {
	home := t.TempDir()
	token := filepath.Join(home, "token")
	must(t, os.Mkdir(filepath.Join(home, ".aws"), 0o700))
	for name, text := range map[string]string{
		"token":            "hush-jwt\n",
		".aws/credentials": "\ufeff[default]\r\naws_access_key_id=FILE\r\naws_secret_access_key = hush\r\n[self]\naws_access_key_id=SELF\naws_secret_access_key=hush",
		".aws/config": strings.NewReplacer("PROGRAM", os.Args[0], "TOKEN", token).Replace(`
[default]
region = eu-north-1
; region = no
[profile process] # a note
credential_process = "PROGRAM" print '{"Version": 1, "AccessKeyId": "PROCESS", "SecretAccessKey": "hush"}'
[profile garbled]
credential_process = "PROGRAM" print hush
[profile role]
role_arn = ROLE
external_id = 7
source_profile = process
[profile self]
role_arn = ROLE
source_profile = self
[profile loop]
role_arn = ROLE
source_profile = loop
[profile web]
role_arn = WEB
web_identity_token_file = TOKEN
[profile ec2]
role_arn = ROLE
credential_source = Ec2InstanceMetadata
[profile sso]
sso_session = work
`),
	} {
		must(t, os.WriteFile(filepath.Join(home, name), []byte(text), 0o600))
	}
	profile := func(name string) variables { return variables{"HOME": home, "AWS_PROFILE": name} }
	const instance = "metadata, metadata, metadata, "
	for _, c := range []struct {
		name     string
		env      variables
		optIn    bool
		requests string
		message  string
	}{
		{"variables", variables{"HOME": home, "AWS_ACCESS_KEY_ID": "ENV", "AWS_SECRET_ACCESS_KEY": "hush", "AWS_REGION": "ap-south-1"}, true, "s3 ENV ap-south-1", ""},
		{"half the variables", variables{"AWS_SECRET_ACCESS_KEY": "hush"}, true, "", "only one of"},
		{"default profile", profile(""), true, "s3 FILE eu-north-1", ""},
		{"process", profile("process"), false, "s3 PROCESS us-east-1", ""},
		{"garbled process", profile("garbled"), true, "", "does not hold credentials"},
		{"role", profile("role"), false, "sts PROCESS us-east-1, s3 ROLE7 us-east-1", ""},
		{"role with its own keys", profile("self"), false, "sts SELF us-east-1, s3 ROLE us-east-1", ""},
		{"loop", profile("loop"), false, "", "its own source_profile"},
		{"misspelt profile", profile("procesz"), true, "", `did you mean "process"`},
		{"single sign-on", profile("sso"), true, "", "export-credentials"},
		{"web identity in a profile", profile("web"), false, "sts, s3 WEB us-east-1", ""},
		{"web identity", variables{"AWS_WEB_IDENTITY_TOKEN_FILE": token, "AWS_ROLE_ARN": "POD"}, false, "sts, s3 POD us-east-1", ""},
		{"web identity refused", variables{"AWS_WEB_IDENTITY_TOKEN_FILE": token, "AWS_ROLE_ARN": "BARRED"}, true, "sts", "AccessDenied"},
		{"no token", variables{"AWS_WEB_IDENTITY_TOKEN_FILE": token + "s", "AWS_ROLE_ARN": "POD"}, true, "", "tokens"},
		{"container", variables{"AWS_CONTAINER_CREDENTIALS_FULL_URI": agentURL, "AWS_CONTAINER_AUTHORIZATION_TOKEN_FILE": token}, false, "agent, s3 TASK us-east-1", ""},
		{"container refused", variables{"AWS_CONTAINER_CREDENTIALS_FULL_URI": agentURL, "AWS_CONTAINER_AUTHORIZATION_TOKEN": "hush"}, true, "agent", "401"},

		{"no fallback to the instance", nil, false, "s3", "no credentials were found"},
		{"no instance for a profile", profile("ec2"), false, "", "PRISM_S3_INSTANCE_METADATA"},
		{"instance disabled", variables{"AWS_EC2_METADATA_DISABLED": "TRUE"}, true, "s3", "no credentials were found"},
		{"instance", nil, true, instance + "s3 INSTANCE us-east-1", ""},
		{"instance for a profile", profile("ec2"), true, instance + "sts INSTANCE us-east-1, s3 ROLE us-east-1", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			env := variables{"AWS_ENDPOINT_URL": s3URL + "/", "AWS_ENDPOINT_URL_STS": stsURL, "AWS_EC2_METADATA_SERVICE_ENDPOINT": metadataURL}
			maps.Copy(env, c.env)
			rec := new(recorder)
			_, err := read(t.Context(), New(Config{Getenv: func(name string) string { return env[name] }, InstanceMetadata: c.optIn, Transport: rec}), "s3://lake/f")
			if got := strings.Join(rec.seen, ", "); got != c.requests {
				t.Errorf("the requests were %q, want %q", got, c.requests)
			}
			if c.message == "" {
				must(t, err)
			} else if fails(t, err, diag.SourceDenied, c.message); errors.Is(err, fs.ErrNotExist) {
				t.Error("failing to sign in passes for a missing file")
			}
		})
	}
}

func TestTheProcessEnvironmentIsNotRead(t *testing.T) {
	for _, name := range []string{"AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "MINIO_ROOT_USER", "MINIO_ROOT_PASSWORD"} {
		t.Setenv(name, "hush")
	}
	t.Setenv("AWS_CONTAINER_CREDENTIALS_FULL_URI", agentURL)
	rec := new(recorder)
	store := New(Config{Endpoint: s3URL, Transport: rec})
	b, err := store.Bucket("s3://lake")
	must(t, err)
	_, opened := b.Open(t.Context(), "f")
	_, listed := b.List(t.Context(), "")
	for _, err := range []error{opened, listed, b.Put(t.Context(), "f", nil), b.Delete(t.Context(), "f")} {
		fails(t, err, diag.SourceDenied, "no credentials were found")
	}
	if !slices.Equal(rec.seen, []string{"s3", "s3", "s3", "s3"}) {
		t.Errorf("the requests were %q", rec.seen)
	}
}

func TestAProfileNamesTheEndpoint(t *testing.T) {
	e := environment{Config: Config{Getenv: func(string) string { return "" }}, files: sharedFiles{}}
	e.files.add("[default]\n services = local\n endpoint_url = all\n[services local]\ns3 =\n  endpoint_url = own\n", false)
	if e.profile = e.files["profile default"]; e.endpoint("s3") != "own" || e.endpoint("sts") != "all" {
		t.Errorf("the endpoints are %q and %q", e.endpoint("s3"), e.endpoint("sts"))
	}
}

func TestContainerURL(t *testing.T) {
	for _, c := range []struct{ variable, value, want string }{
		{"RELATIVE", "/v2/id", "http://" + containerHost + "/v2/id"},
		{"RELATIVE", "@agent.test/", "http://" + containerHost + "/@agent.test/"},
		{"FULL", "https://agent.test/", "https://agent.test/"},
		{"FULL", "http://[::1]:80/", "http://[::1]:80/"},
		{"FULL", "http://agent.test/", ""},
	} {
		env := variables{"AWS_CONTAINER_CREDENTIALS_" + c.variable + "_URI": c.value}
		if got, err := containerURL(func(name string) string { return env[name] }); got != c.want || (err != nil) != (got == "") {
			t.Errorf("%s: got %q and %v, want %q", c.value, got, err, c.want)
		}
	}
}

func TestRenewal(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var calls atomic.Int32
		var broken atomic.Bool
		rec := new(recorder)
		store := New(Config{Endpoint: s3URL, Region: "r", Transport: rec, Credentials: func(context.Context) (Credentials, error) {
			if broken.Load() {
				return Credentials{}, fs.ErrNotExist
			}
			return Credentials{[]string{"OLD", "A", "B"}[calls.Add(1)-1], "hush", "", time.Now().Add(time.Hour)}, nil
		}})
		readsAs := func(id string) {
			t.Helper()
			var group sync.WaitGroup
			for range 4 {
				group.Go(func() {
					if _, err := read(t.Context(), store, "s3://lake/f"); err != nil {
						t.Error(err)
					}
				})
			}
			if group.Wait(); rec.seen[len(rec.seen)-1] != "s3 "+id+" r" {
				t.Errorf("the requests were %q, want the last from %s", rec.seen, id)
			}
		}
		readsAs("A") // once the server has refused the first as expired
		time.Sleep(50 * time.Minute)
		readsAs("A")
		time.Sleep(6 * time.Minute)
		readsAs("B")
		broken.Store(true)
		time.Sleep(56 * time.Minute)
		readsAs("B") // which have not quite expired
		time.Sleep(5 * time.Minute)
		_, err := read(t.Context(), store, "s3://lake/f")
		if fails(t, err, diag.SourceDenied, "cannot sign in"); errors.Is(err, fs.ErrNotExist) {
			t.Error("failing to sign in passes for a missing file")
		}
	})
}

func TestCallersSignInApart(t *testing.T) {
	for perCaller, want := range map[bool]string{true: "s3 ID-ann r,s3 ID-bo r,s3 ID-ann r", false: "s3 ID- r,s3 ID- r,s3 ID- r"} {
		rec := new(recorder)
		store := New(Config{Endpoint: s3URL, Region: "r", Transport: rec, PerCaller: perCaller, Credentials: func(ctx context.Context) (Credentials, error) {
			return Static("ID-"+source.CallerOf(ctx).User, "hush", "")(ctx)
		}})
		for _, user := range []string{"ann", "bo", "ann"} {
			f, err := store.Open(source.WithCaller(t.Context(), source.Caller{User: user}), "s3://lake/f")
			if must(t, err); f.Info().PerCaller != perCaller {
				t.Errorf("PerCaller is not %v", perCaller)
			}
		}
		if got := strings.Join(rec.seen, ","); got != want {
			t.Errorf("the requests were %q, want %q", got, want)
		}
	}
}

func TestCredentialsPrintNoSecret(t *testing.T) {
	keys := Credentials{AccessKeyID: "ID", SecretAccessKey: "hush", SessionToken: "hush"}
	var out strings.Builder
	fmt.Fprintf(&out, "%v %+v %#v %s %q", keys, &keys, keys, keys, []Credentials{keys})
	must(t, json.NewEncoder(&out).Encode(keys))
	slog.New(slog.NewTextHandler(&out, nil)).Info("", "keys", keys)
	if strings.Contains(out.String(), "hush") {
		t.Error(out.String())
	}
}
