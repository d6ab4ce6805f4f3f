#include "cluster/tls.h"

#include <openssl/err.h>
#include <openssl/x509v3.h>

#include <system_error>

#include "failure.h"

namespace bloomline::redis::internal {
namespace {

std::string TakeOpenSslError() {
  const auto error = ERR_get_error();
  ERR_clear_error();
  if (ERR_SYSTEM_ERROR(error)) {
    return std::generic_category().message(ERR_GET_REASON(error));
  }
  const char* const reason = ERR_reason_error_string(error);
  return reason != nullptr ? reason : "the connection was closed";
}

void CheckFile(int result, const char* what, const std::string& path) {
  if (result == 1) return;
  throw Failure(Code::kInvalidArgument, std::string("cannot use the ") + what +
                                            " " + path + ": " +
                                            TakeOpenSslError());
}

}  // namespace

TlsContext::TlsContext(const ClientOptions& options)
    : context_(SSL_CTX_new(TLS_client_method()), SSL_CTX_free),
      server_name_(options.server_name) {
  SSL_CTX* const context = context_.get();
  if (context == nullptr) throw std::bad_alloc();
  SSL_CTX_set_min_proto_version(context, TLS1_2_VERSION);
  SSL_CTX_set_verify(context, SSL_VERIFY_PEER, nullptr);
  CheckFile(options.ca_file.empty()
                ? SSL_CTX_set_default_verify_paths(context)
                : SSL_CTX_load_verify_file(context, options.ca_file.c_str()),
            "CA file", options.ca_file);
  if (options.cert_file.empty()) return;
  CheckFile(
      SSL_CTX_use_certificate_chain_file(context, options.cert_file.c_str()),
      "certificate file", options.cert_file);
  CheckFile(SSL_CTX_use_PrivateKey_file(context, options.key_file.c_str(),
                                        SSL_FILETYPE_PEM),
            "key file", options.key_file);
}

TlsSession::TlsSession(const TlsContext& context, const std::string& host)
    : ssl_(SSL_new(context.context_.get()), SSL_free) {
  SSL* const ssl = ssl_.get();
  if (ssl == nullptr) throw std::bad_alloc();
  SSL_set_bio(ssl, BIO_new(BIO_s_mem()), BIO_new(BIO_s_mem()));
  if (SSL_get_rbio(ssl) == nullptr || SSL_get_wbio(ssl) == nullptr) {
    throw std::bad_alloc();
  }
  const char* const name =
      (context.server_name_.empty() ? host : context.server_name_).c_str();
  if (X509_VERIFY_PARAM_set1_ip_asc(SSL_get0_param(ssl), name) != 1 &&
      (SSL_set1_host(ssl, name) != 1 ||
       SSL_set_tlsext_host_name(ssl, name) != 1)) {
    throw Failure(Code::kInvalidArgument, "TLS: " + TakeOpenSslError());
  }
  SSL_set_connect_state(ssl);
}

void TlsSession::Encrypt(std::string* plain, std::string* wire) {
  ERR_clear_error();
  if (!SSL_is_init_finished(ssl_.get())) Check(SSL_do_handshake(ssl_.get()));
  if (SSL_is_init_finished(ssl_.get()) && !plain->empty()) {
    size_t written = 0;
    Check(SSL_write_ex(ssl_.get(), plain->data(), plain->size(), &written));
    plain->erase(0, written);
  }
  BIO* const out = SSL_get_wbio(ssl_.get());
  char* bytes = nullptr;
  const auto size = BIO_get_mem_data(out, &bytes);
  if (size == 0) return;
  wire->append(bytes, size);
  (void)BIO_reset(out);
}

void TlsSession::Decrypt(std::string_view wire, std::string* plain) {
  ERR_clear_error();
  size_t size = 0;
  if (BIO_write_ex(SSL_get_rbio(ssl_.get()), wire.data(), wire.size(), &size) !=
      1) {
    throw std::bad_alloc();
  }
  char record[SSL3_RT_MAX_PLAIN_LENGTH];
  while (SSL_read_ex(ssl_.get(), record, sizeof(record), &size) == 1) {
    plain->append(record, size);
  }
  Check(0);
}

void TlsSession::Check(int result) const {
  const int error = SSL_get_error(ssl_.get(), result);
  // The socket reports a closed connection, after the last replies are read.
  if (error == SSL_ERROR_NONE || error == SSL_ERROR_WANT_READ ||
      error == SSL_ERROR_ZERO_RETURN) {
    return;
  }
  const std::string cause = TakeOpenSslError();
  const auto verified = SSL_get_verify_result(ssl_.get());
  if (verified == X509_V_OK) throw Failure(Code::kUnavailable, "TLS: " + cause);
  throw Failure(Code::kDenied, std::string("its certificate is not trusted: ") +
                                   X509_verify_cert_error_string(verified));
}

}  // namespace bloomline::redis::internal
