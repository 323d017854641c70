package s3

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/prism/prism/diag"
)

// section holds settings by name. A nested one is named as in "s3.addressing_style".
type section map[string]string

// sharedFiles holds the sections of AWS's config and credentials files, by
// their headings in the first, such as "profile default".
type sharedFiles map[string]section

func readSharedFiles(getenv func(string) string) (sharedFiles, error) {
	files := sharedFiles{}
	home := cmp.Or(getenv("HOME"), getenv("USERPROFILE"))
	for _, f := range [...]struct{ variable, name string }{{"AWS_CONFIG_FILE", "config"}, {"AWS_SHARED_CREDENTIALS_FILE", "credentials"}} {
		path, named := getenv(f.variable), true
		if rest, ok := strings.CutPrefix(path, "~/"); ok {
			path = filepath.Join(home, rest)
		} else if path == "" && home != "" {
			path, named = filepath.Join(home, ".aws", f.name), false
		}
		text, err := os.ReadFile(path)
		// A container often runs as a user who cannot enter the HOME that it was left with.
		if err != nil && !errors.Is(err, fs.ErrNotExist) && named {
			return nil, signInError("%v", err).WithHint("check %s", f.variable)
		}
		files.add(string(text), f.name == "credentials")
	}
	return files, nil
}

// add reads the text of a file. Where bare is set, every heading is a profile's name.
func (files sharedFiles) add(text string, bare bool) {
	current, parent, parentIndent := section{}, "", 0
	for raw := range strings.Lines(strings.TrimPrefix(text, "\ufeff")) {
		line, indent := strings.TrimSpace(raw), len(raw)-len(strings.TrimLeft(raw, " \t"))
		if heading, ok := strings.CutPrefix(line, "["); ok {
			heading, _, _ = strings.Cut(heading, "]")
			if heading = strings.Join(strings.Fields(strings.ReplaceAll(heading, `"`, "")), " "); bare || heading == "default" {
				heading = "profile " + heading
			}
			if files[heading] == nil {
				files[heading] = section{}
			}
			current, parent = files[heading], ""
			continue
		}
		name, value, ok := strings.Cut(line, "=")
		name, value = strings.ToLower(strings.TrimSpace(name)), strings.TrimSpace(value)
		switch {
		case !ok || line[0] == '#' || line[0] == ';':
		case parent != "" && indent > parentIndent:
			current[parent+"."+name] = value
		case value == "":
			parent, parentIndent = name, indent
		default:
			current[name], parent = value, ""
		}
	}
}

func (files sharedFiles) noProfile(name string) error {
	var names []string
	for heading := range files {
		if name, ok := strings.CutPrefix(heading, "profile "); ok {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	d := signInError("there is no profile %q", name).WithHint("check AWS_PROFILE, ~/.aws/config and ~/.aws/credentials")
	if near, ok := diag.Nearest(name, names); ok {
		return d.WithHint("did you mean %q?", near)
	}
	return d
}

// fromProfile signs in as the last of a chain of profiles, each the source of
// the one before. It returns no keys if the profile says nothing of signing in.
func (e *environment) fromProfile(ctx context.Context, files sharedFiles, chain []string) (Credentials, error) {
	name := chain[len(chain)-1]
	p := files["profile "+name]
	keys := Credentials{AccessKeyID: p["aws_access_key_id"], SecretAccessKey: p["aws_secret_access_key"], SessionToken: p["aws_session_token"]}
	refuse := func(what string) (Credentials, error) {
		return Credentials{}, signInError("the profile %q uses %s, which is not supported", name, what).
			WithHint("use a profile with: credential_process = aws configure export-credentials --profile %s --format process", name)
	}
	switch {
	case p == nil && len(chain) > 1:
		return Credentials{}, files.noProfile(name)
	case keys.signed() != (keys.SecretAccessKey != ""):
		return Credentials{}, signInError("the profile %q has only one of aws_access_key_id and aws_secret_access_key", name).WithHint("give it both")
	case keys.signed() && (len(chain) > 1 || p["role_arn"] == ""):
		return keys, nil
	case slices.Contains(chain[:len(chain)-1], name):
		return Credentials{}, signInError("the profile %q is its own source_profile", name).WithHint("end the chain with a profile that has credentials")
	case p["web_identity_token_file"] != "":
		return e.webIdentity(ctx, p["web_identity_token_file"], p)
	case p["role_arn"] != "" && p["mfa_serial"] != "":
		return refuse("a one-time password")
	case p["role_arn"] != "":
		base, err := e.roleSource(ctx, files, chain)
		if err != nil {
			return Credentials{}, err
		}
		return e.assumeRole(ctx, base, p)
	case p["credential_process"] != "":
		return runProcess(ctx, name, p["credential_process"])
	case p["sso_session"] != "" || p["sso_start_url"] != "" || p["login_session"] != "":
		return refuse("single sign-on")
	}
	return Credentials{}, nil
}

// roleSource returns the credentials with which the chain's last profile takes on its role.
func (e *environment) roleSource(ctx context.Context, files sharedFiles, chain []string) (keys Credentials, err error) {
	name := chain[len(chain)-1]
	switch p := files["profile "+name]; {
	case p["source_profile"] != "":
		keys, err = e.fromProfile(ctx, files, append(chain, p["source_profile"]))
	case p["credential_source"] == "Environment":
		keys, err = e.variables()
	case p["credential_source"] == "EcsContainer":
		keys, err = e.container(ctx)
	case p["credential_source"] == "Ec2InstanceMetadata":
		keys, err = e.instance(ctx)
	}
	if err == nil && !keys.signed() {
		err = signInError("the profile %q has a role_arn, but no credentials to take it on with", name).
			WithHint("check its source_profile or credential_source; Ec2InstanceMetadata needs PRISM_S3_INSTANCE_METADATA=true")
	}
	return keys, err
}

// processTimeout leaves time for a program that waits on a browser or a security key.
const processTimeout = 2 * time.Minute

// runProcess runs a credential_process, with no shell. Its arguments and output may hold secrets, so errors show neither.
func runProcess(ctx context.Context, profile, command string) (Credentials, error) {
	ctx, cancel := context.WithTimeout(ctx, processTimeout)
	defer cancel()
	args := words(command)
	cmd := exec.CommandContext(ctx, args[0], args[1:]...)
	cmd.WaitDelay = time.Second
	out, err := cmd.Output()
	var keys Credentials
	if err == nil || errors.Is(err, exec.ErrWaitDelay) { // it may leave an agent running
		keys, err = decodeKeys(out)
	}
	if err != nil {
		return Credentials{}, signInError("the credential_process of the profile %q failed: %v", profile, err).WithHint("run %s yourself to see what it says", args[0])
	}
	return keys, nil
}

// words splits a command at spaces outside quotes. A backslash escapes only a
// space or a quote, so that Windows paths stay as they are.
func words(command string) []string {
	var all []string
	var word []byte
	var quote byte
	for i := 0; i < len(command); i++ {
		switch c := command[i]; {
		case c == '\\' && quote != '\'' && i+1 < len(command) && strings.IndexByte(`"' `, command[i+1]) >= 0:
			i++
			word = append(word, command[i])
		case quote != 0 && c == quote:
			quote = 0
		case quote == 0 && (c == '"' || c == '\''):
			quote, word = c, append([]byte{}, word...) // even "" is a word
		case quote != 0 || (c != ' ' && c != '\t'):
			word = append(word, c)
		case word != nil:
			all, word = append(all, string(word)), nil
		}
	}
	if word != nil || all == nil {
		all = append(all, string(word))
	}
	return all
}
