// Package nats keeps a catalog's metadata in a NATS JetStream key-value bucket.
//
// Reads go to the bucket's leader, never to a replica that may lag. A write is
// sent once, and never held back to be sent after a reconnection.
package nats

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/prism/prism/catalog/kv"
	"github.com/prism/prism/diag"
	"github.com/prism/prism/internal/guard"
)

// defaultBucket is the bucket of a URL that names none.
const defaultBucket = "prism_catalog"

// Config says where a bucket is and how to sign in to its server. Printing one shows no secret.
type Config struct {
	// URL is nats://HOST:PORT/BUCKET, and may hold a user and password. The bucket defaults to prism_catalog.
	// Several hosts may be given, with commas between, and the scheme tls:// insists on encryption.
	URL string `json:"-"`
	// Getenv, such as os.Getenv, supplies the variables of the nats command: NATS_USER and
	// NATS_PASSWORD, NATS_TOKEN, NATS_CREDS, NATS_NKEY, NATS_CA, NATS_CERT and NATS_KEY.
	Getenv func(name string) string
	// Options are passed to the client library, after those from Getenv.
	Options []nats.Option
	// Timeout caps connecting, and then each request; 0 means 10 seconds.
	Timeout time.Duration
}

// Format prints nothing of the settings, whatever the verb, since even a malformed URL may hold a password.
func (Config) Format(f fmt.State, _ rune) { _, _ = fmt.Fprint(f, "nats.Config") }

// New returns a store, to give to a catalog as its Keys.
//
// It fails only for a malformed URL. The store connects when it is used, and again if
// the connection was lost. The first write makes the bucket; until then the store is empty.
func New(config Config) (kv.Store, error) {
	link, bucket, err := newLink(config)
	if err != nil {
		return nil, err
	}
	return &store{link: link, bucket: bucket}, nil
}

type store struct {
	link   *link
	bucket string
	ttl    time.Duration // of a bucket of leases
	made   atomic.Bool   // the bucket is known to exist
}

// These are how NATS lays a bucket out in a stream.
func (s *store) stream() string            { return "KV_" + s.bucket }
func (s *store) subject(key string) string { return "$KV." + s.bucket + "." + key }

const operationHeader = "KV-Operation"

func (s *store) Leases(_ context.Context, ttl time.Duration) (kv.Store, error) {
	return &store{link: s.link, bucket: s.bucket + "_locks", ttl: ttl}, nil
}

func (s *store) Close() error {
	if s.ttl == 0 {
		s.link.close()
	}
	return nil
}

// entry is the last message about a key, or zero if there is none.
type entry struct {
	value    []byte
	revision kv.Revision
	live     bool // it is not the mark that a deletion leaves
}

// last asks the leader. The library's own Get takes the first answer from any replica or mirror.
func (s *store) last(ctx context.Context, key string) (e entry, err error) {
	if err := checkKey(key); err != nil {
		return e, err
	}
	err = s.link.do(ctx, true, func(ctx context.Context, js jetstream.JetStream) error {
		reply, err := js.Conn().RequestWithContext(ctx, jetstream.DefaultAPIPrefix+"STREAM.MSG.GET."+s.stream(), fmt.Appendf(nil, `{"last_by_subj":%q}`, s.subject(key)))
		if err != nil {
			return err
		}
		var answer struct {
			Error   *jetstream.APIError
			Message struct {
				Seq        kv.Revision
				Hdrs, Data []byte
			}
		}
		switch err := json.Unmarshal(reply.Data, &answer); {
		case err != nil:
			return err
		case hasCode(answer.Error, jetstream.JSErrCodeMessageNotFound, jetstream.JSErrCodeStreamNotFound):
			return nil
		case answer.Error != nil:
			return answer.Error
		}
		var header nats.Header
		if len(answer.Message.Hdrs) > 0 {
			header, err = nats.DecodeHeadersMsg(answer.Message.Hdrs)
		}
		operation := header.Get(operationHeader)
		e = entry{answer.Message.Data, answer.Message.Seq, operation != "DEL" && operation != "PURGE" && header.Get(jetstream.MarkerReasonHeader) == ""}
		return err
	})
	return e, err
}

func (s *store) Get(ctx context.Context, key string) ([]byte, kv.Revision, error) {
	e, err := s.last(ctx, key)
	if err != nil {
		return nil, 0, err
	}
	if !e.live {
		return nil, 0, kv.ErrNotFound
	}
	return e.value, e.revision, nil
}

func (s *store) Put(ctx context.Context, key string, value []byte) (kv.Revision, error) {
	return s.publish(ctx, key, &nats.Msg{Data: value})
}

func (s *store) Swap(ctx context.Context, key string, value []byte, old kv.Revision) (kv.Revision, error) {
	if old == 0 {
		// An absent key may still have the mark of its deletion, which is then what must not change.
		e, err := s.last(ctx, key)
		if err != nil {
			return 0, err
		}
		if e.live {
			return 0, kv.ErrConflict
		}
		revision, err := s.publish(ctx, key, &nats.Msg{Data: value}, expect(e.revision))
		if e.revision == 0 || !errors.Is(err, kv.ErrConflict) {
			return revision, err
		}
		// The mark may have expired just now.
	}
	return s.publish(ctx, key, &nats.Msg{Data: value}, expect(old))
}

func (s *store) Delete(ctx context.Context, key string, old kv.Revision) error {
	var conditions []jetstream.PublishOpt
	if old != 0 {
		conditions = append(conditions, expect(old))
	}
	_, err := s.publish(ctx, key, &nats.Msg{Header: nats.Header{operationHeader: {"DEL"}}}, conditions...)
	return err
}

func expect(r kv.Revision) jetstream.PublishOpt {
	return jetstream.WithExpectLastSequencePerSubject(uint64(r))
}

// errCodeTooLarge is the server's answer to a value over the bucket's own cap.
const errCodeTooLarge jetstream.ErrorCode = 10054

func (s *store) publish(ctx context.Context, key string, m *nats.Msg, conditions ...jetstream.PublishOpt) (revision kv.Revision, err error) {
	if err := checkKey(key); err != nil {
		return 0, err
	}
	if err := s.makeBucket(ctx); err != nil {
		return 0, err
	}
	m.Subject = s.subject(key)
	err = s.link.do(ctx, false, func(ctx context.Context, js jetstream.JetStream) error {
		ack, err := js.PublishMsg(ctx, m, conditions...)
		switch {
		case err == nil:
			revision = kv.Revision(ack.Sequence)
		case hasCode(err, jetstream.JSErrCodeStreamWrongLastSequence, jetstream.JSErrCodeStreamWrongLastSequenceConstant):
			return kv.ErrConflict
		case errors.Is(err, nats.ErrMaxPayload) || hasCode(err, errCodeTooLarge):
			return kv.ErrTooLarge
		default:
			s.made.Store(false)
		}
		return err
	})
	return revision, err
}

// makeBucket leaves a bucket that exists as it is, so one made beforehand keeps its replicas and limits.
func (s *store) makeBucket(ctx context.Context) error {
	if s.made.Load() {
		return nil
	}
	err := s.link.do(ctx, true, func(ctx context.Context, js jetstream.JetStream) error {
		stream, err := js.Stream(ctx, s.stream())
		if errors.Is(err, jetstream.ErrStreamNotFound) {
			_, made := js.CreateKeyValue(ctx, jetstream.KeyValueConfig{Bucket: s.bucket, History: 1, TTL: s.ttl, Storage: jetstream.FileStorage})
			// Another process may have made it first.
			if stream, err = js.Stream(ctx, s.stream()); err != nil && made != nil {
				return made
			}
		}
		if err != nil {
			return err
		}
		if ttl := stream.CachedInfo().Config.MaxAge; ttl != s.ttl {
			return diag.Errorf(diag.RenderBadOption, "", "the NATS bucket %q has a TTL of %v, and the catalog needs %v", s.bucket, ttl, s.ttl).
				WithHint("use another bucket, or change it with: nats kv edit %s --ttl %v", s.bucket, s.ttl)
		}
		return nil
	})
	s.made.Store(err == nil)
	return err
}

// listWorkers is how many keys List checks at once.
const listWorkers = 16

// List takes the subjects from the leader in one step. The library's own listing
// follows the stream, and can miss a key that is rewritten meanwhile.
func (s *store) List(ctx context.Context, prefix string) ([]string, error) {
	words := prefix[:strings.LastIndexByte(prefix, '.')+1]
	if checkKey(words+"x") != nil {
		return nil, ctx.Err() // no key starts so
	}
	var keys []string
	err := s.link.do(ctx, true, func(ctx context.Context, js jetstream.JetStream) error {
		var info *jetstream.StreamInfo
		stream, err := js.Stream(ctx, s.stream())
		if err == nil {
			info, err = stream.Info(ctx, jetstream.WithSubjectFilter(s.subject(words+">")))
		}
		if errors.Is(err, jetstream.ErrStreamNotFound) {
			return nil
		} else if err != nil {
			return err
		}
		for subject := range info.State.Subjects {
			if key := strings.TrimPrefix(subject, s.subject("")); strings.HasPrefix(key, prefix) && checkKey(key) == nil {
				keys = append(keys, key)
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	slices.Sort(keys)
	return s.liveKeys(ctx, keys)
}

// liveKeys drops the keys that were deleted.
func (s *store) liveKeys(ctx context.Context, keys []string) ([]string, error) {
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	var group guard.Group
	for first := range min(listWorkers, len(keys)) {
		group.Go(func() {
			for i := first; i < len(keys) && ctx.Err() == nil; i += listWorkers {
				if e, err := s.last(ctx, keys[i]); err != nil {
					fail(err)
				} else if !e.live {
					keys[i] = ""
				}
			}
		})
	}
	if group.Wait(); ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	return slices.DeleteFunc(keys, func(key string) bool { return key == "" }), nil
}

const nameCharacters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_"

// checkKey keeps wildcards and spaces out of subjects, and keys within the protocol's line length.
func checkKey(key string) error {
	for word := range strings.SplitSeq(key, ".") {
		if word == "" || strings.Trim(word, nameCharacters+"/=") != "" || len(key) > 3000 {
			return diag.Errorf(diag.RenderBadOption, "", "%.200q cannot be a key in NATS", key).WithHint(`use up to 3000 ASCII letters, digits and "-_/=", with dots between words`)
		}
	}
	return nil
}

func hasCode(err error, codes ...jetstream.ErrorCode) bool {
	var api *jetstream.APIError
	return errors.As(err, &api) && api != nil && slices.Contains(codes, api.ErrorCode)
}
