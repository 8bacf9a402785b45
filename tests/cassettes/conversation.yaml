interactions:
- request:
    body: '{"max_tokens":16000,"messages":[{"role":"user","content":[{"type":"text","text":"How
      many?"}]}],"model":"a-model","cache_control":{"type":"ephemeral"},"system":[{"type":"text","text":"Be
      brief.","cache_control":{"type":"ephemeral"}}],"tools":[{"name":"count","input_schema":{"type":"object","properties":{},"additionalProperties":false}}]}'
    headers:
      content-type:
      - application/json
    method: POST
    uri: http://127.0.0.1/v1/messages
  response:
    body:
      string: '{"id": "msg", "type": "message", "role": "assistant", "model": "a-model",
        "content": [{"type": "thinking", "thinking": "", "signature": "1fb9cc9dd61bf776c0928886441372c34a31dedec5defad78767009572ce0da6"},
        {"type": "tool_use", "name": "count", "input": {"what": "issues"}, "id": "call_1_0"}],
        "stop_reason": "tool_use", "usage": {"input_tokens": 64, "cache_read_input_tokens":
        0, "output_tokens": 50}}'
    headers:
      content-length:
      - '400'
      content-type:
      - application/json
    http_version: HTTP/1.0
    status:
      code: 200
      message: OK
- request:
    body: '{"max_tokens":16000,"messages":[{"role":"user","content":[{"type":"text","text":"How
      many?"}]},{"role":"assistant","content":[{"signature":"1fb9cc9dd61bf776c0928886441372c34a31dedec5defad78767009572ce0da6","thinking":"","type":"thinking"},{"id":"call_1_0","input":{"what":"issues"},"name":"count","type":"tool_use"}]},{"role":"user","content":[{"type":"tool_result","tool_use_id":"call_1_0","content":"3","is_error":false}]}],"model":"a-model","cache_control":{"type":"ephemeral"},"system":[{"type":"text","text":"Be
      brief.","cache_control":{"type":"ephemeral"}}],"tools":[{"name":"count","input_schema":{"type":"object","properties":{},"additionalProperties":false}}]}'
    headers:
      content-type:
      - application/json
    method: POST
    uri: http://127.0.0.1/v1/messages
  response:
    body:
      string: '{"id": "msg", "type": "message", "role": "assistant", "model": "a-model",
        "content": [{"type": "thinking", "thinking": "", "signature": "f6c65a68defdaca7cdf2bb9fc80ad4dfc3fead280a728bb1a74c61ec7445b7f3"},
        {"type": "text", "text": "Three."}], "stop_reason": "end_turn", "usage": {"input_tokens":
        90, "cache_read_input_tokens": 64, "output_tokens": 50}}'
    headers:
      content-length:
      - '351'
      content-type:
      - application/json
    http_version: HTTP/1.0
    status:
      code: 200
      message: OK
version: 1
