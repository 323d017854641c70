package s3

import "context"

// SignIn returns the credentials and the region that the store would sign a request with now,
// for signing one to another AWS service.
func (s *Store) SignIn(ctx context.Context) (keys Credentials, region string, err error) {
	set, err := s.settings()
	if err != nil {
		return keys, "", err
	}
	keys, err = s.keys.get(ctx, set.signIn, s.config.PerCaller)
	return keys, set.region, err
}
